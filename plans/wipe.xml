<plan version="1">
  <name>wipe</name>
  <description>Wipe or sweep a surface, and keep the tool in hand. Without object, with what is held. Also takes hand, position, width, times.</description>
  <variable name="at" required="true"/>
  <behavior type="Wipe">
    <param name="object">$OBJECT</param>
    <param name="at">$AT</param>
    <param name="position">$POSITION</param>
    <param name="width">$WIDTH</param>
    <param name="times">$TIMES</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
