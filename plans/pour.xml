<plan version="1">
  <name>pour</name>
  <description>Pour from an object into a vessel, and keep it in hand. Without object, from what is held. Also takes hand.</description>
  <variable name="into" required="true"/>
  <behavior type="Pour">
    <param name="object">$OBJECT</param>
    <param name="into">$INTO</param>
    <param name="duration">$DURATION</param>
    <param name="tilt">$TILT</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
