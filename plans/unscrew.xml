<plan version="1">
  <name>unscrew</name>
  <description>Twist a cap off a bottle that the other hand holds, and keep it in hand. Also takes hand and times.</description>
  <variable name="object" required="true"/>
  <behavior type="Unscrew">
    <param name="object">$OBJECT</param>
    <param name="times">$TIMES</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
</plan>
