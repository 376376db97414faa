<plan version="1">
  <name>drink</name>
  <description>Drink from an object, and keep it in hand. Without object, from what is held. Also takes hand.</description>
  <behavior type="Drink">
    <param name="object">$OBJECT</param>
    <param name="duration">$DURATION</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
</plan>
