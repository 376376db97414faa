<plan version="1">
  <name>look-at</name>
  <description>Look at an object or a character (at), or at a position.</description>
  <behavior type="LookAt">
    <param name="at">$AT</param>
    <param name="position">$POSITION</param>
    <param name="duration">$DURATION</param>
  </behavior>
</plan>
