<plan version="1">
  <name>cut</name>
  <description>Cut at an object with a knife, and keep the tool in hand. Without object, with what is held. Also takes hand, position, times.</description>
  <variable name="at" required="true"/>
  <behavior type="Cut">
    <param name="object">$OBJECT</param>
    <param name="at">$AT</param>
    <param name="position">$POSITION</param>
    <param name="times">$TIMES</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
