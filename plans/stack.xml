<plan version="1">
  <name>stack</name>
  <description>Grasp an object, and set it squarely on the pile that stands on another. Also takes what grasp-object does.</description>
  <variable name="object" required="true"/>
  <variable name="onto" required="true"/>
  <call plan="grasp-object"/>
  <behavior type="Stack">
    <param name="onto">$ONTO</param>
  </behavior>
  <behavior type="Release"/>
  <behavior type="Rest"/>
</plan>
