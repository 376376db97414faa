<plan version="1">
  <name>serve</name>
  <description>Fetch a bottle, pour it into a cup, put it down beside the cup, and hand the cup to a guest.</description>
  <variable name="bottle" required="true"/>
  <variable name="cup" required="true"/>
  <variable name="guest" required="true"/>
  <call plan="pour"><param name="object">$BOTTLE</param><param name="into">$CUP</param></call>
  <call plan="put-down"><param name="beside">$CUP</param><param name="gap">0.18</param></call>
  <call plan="hand-over"><param name="object">$CUP</param><param name="to">$GUEST</param></call>
</plan>
