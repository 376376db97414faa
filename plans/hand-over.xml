<plan version="1">
  <name>hand-over</name>
  <description>Hand an object to another character, picking it up first if need be. Also takes hand, to-hand, walk and patience.</description>
  <variable name="to" required="true"/>
  <behavior type="HandOver">
    <param name="object">$OBJECT</param>
    <param name="to">$TO</param>
    <param name="to-hand">$TO-HAND</param>
    <param name="walk">$WALK</param>
    <param name="patience">$PATIENCE</param>
  </behavior>
</plan>
