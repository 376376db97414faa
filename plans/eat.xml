<plan version="1">
  <name>eat</name>
  <description>Eat from a dish with a spoon, and keep the tool in hand. Without object, with what is held. Also takes hand, times.</description>
  <variable name="dish" required="true"/>
  <behavior type="Eat">
    <param name="object">$OBJECT</param>
    <param name="dish">$DISH</param>
    <param name="times">$TIMES</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
