<plan version="1">
  <name>catch</name>
  <description>Wait for an object to be thrown, catch it, and keep it in hand. Also takes hand and patience.</description>
  <variable name="object" required="true"/>
  <behavior type="Catch">
    <param name="object">$OBJECT</param>
    <param name="patience">$PATIENCE</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
