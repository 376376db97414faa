<plan version="1">
  <name>press</name>
  <description>Press a button with a fingertip, and lower the arm. Also takes hand.</description>
  <variable name="object" required="true"/>
  <behavior type="Press">
    <param name="object">$OBJECT</param>
    <param name="duration">$DURATION</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
