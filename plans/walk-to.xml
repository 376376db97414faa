<plan version="1">
  <name>walk-to</name>
  <description>Walk to a position, or up to the object or character named as to. Also takes heading and pace.</description>
  <behavior type="Walk">
    <param name="position">$POSITION</param>
    <param name="to">$TO</param>
    <param name="heading">$HEADING</param>
    <param name="pace">$PACE</param>
  </behavior>
</plan>
