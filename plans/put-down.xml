<plan version="1">
  <name>put-down</name>
  <description>Set down what a hand holds, and let go. Takes hand, and Place's parameters.</description>
  <behavior type="Place">
    <param name="onto">$ONTO</param>
    <param name="position">$POSITION</param>
    <param name="offset">$OFFSET</param>
    <param name="beside">$BESIDE</param>
    <param name="direction">$DIRECTION</param>
    <param name="gap">$GAP</param>
    <param name="turn">$TURN</param>
    <param name="into">$INTO</param>
    <param name="orientation">$ORIENTATION</param>
    <param name="heading">$HEADING</param>
    <param name="arc">$ARC</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Release"/>
</plan>
