<plan version="1">
  <name>pick-and-place</name>
  <description>Grasp an object, set it down onto or beside another, and withdraw. Also takes what grasp-object does.</description>
  <variable name="object" required="true"/>
  <call plan="grasp-object"/>
  <behavior type="Place">
    <param name="onto">$ONTO</param>
    <param name="position">$POSITION</param>
    <param name="walk">$WALK</param>
    <param name="beside">$BESIDE</param>
    <param name="into">$INTO</param>
    <param name="orientation">$ORIENTATION</param>
    <param name="heading">$HEADING</param>
    <param name="arc">$ARC</param>
    <param name="tempo">$TEMPO</param>
    <param name="height-factor">$HEIGHTFACTOR</param>
    <param name="length-factor">$LENGTHFACTOR</param>
  </behavior>
  <behavior type="Release"/>
  <behavior type="Rest"/>
</plan>
