<plan version="1">
  <name>turn</name>
  <description>Twist a screwdriver or a key on an object, and keep the tool in hand. Without object, with what is held. Also takes hand, direction, angle.</description>
  <variable name="at" required="true"/>
  <behavior type="Turn">
    <param name="object">$OBJECT</param>
    <param name="at">$AT</param>
    <param name="direction">$DIRECTION</param>
    <param name="angle">$ANGLE</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
