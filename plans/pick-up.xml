<plan version="1">
  <name>pick-up</name>
  <description>Grasp an object, lift it and hold it. Also takes hand, port, grasptype, walk and height.</description>
  <variable name="object" required="true"/>
  <call plan="grasp-object"/>
  <behavior type="Lift">
    <param name="height">$HEIGHT</param>
  </behavior>
</plan>
