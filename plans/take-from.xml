<plan version="1">
  <name>take-from</name>
  <description>Walk up to a character, and be handed what it holds. Also takes object.</description>
  <variable name="from" required="true"/>
  <behavior type="TakeFrom">
    <param name="giver">$FROM</param>
    <param name="object">$OBJECT</param>
  </behavior>
</plan>
