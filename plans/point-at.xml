<plan version="1">
  <name>point-at</name>
  <description>Point at an object or a character (at), or at a position, and lower the arm. Also takes hand.</description>
  <behavior type="Point">
    <param name="at">$AT</param>
    <param name="position">$POSITION</param>
    <param name="duration">$DURATION</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
