<plan version="1">
  <name>use</name>
  <description>Squeeze the trigger of a tool, and keep it in hand. Without object, of what is held. Also takes hand.</description>
  <behavior type="Use">
    <param name="object">$OBJECT</param>
    <param name="duration">$DURATION</param>
  </behavior>
</plan>
