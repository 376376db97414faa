<plan version="1">
  <name>sit-down</name>
  <description>Walk to a seat and sit on it. Also takes heading.</description>
  <variable name="seat" required="true"/>
  <behavior type="Sit">
    <param name="on">$SEAT</param>
    <param name="heading">$HEADING</param>
  </behavior>
</plan>
