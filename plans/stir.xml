<plan version="1">
  <name>stir</name>
  <description>Stir in a vessel, and keep the tool in hand. Without object, with what is held. Also takes hand, times.</description>
  <variable name="into" required="true"/>
  <behavior type="Stir">
    <param name="object">$OBJECT</param>
    <param name="into">$INTO</param>
    <param name="times">$TIMES</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
