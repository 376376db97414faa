<plan version="1">
  <name>tidy</name>
  <variable name="object" required="true"/>
  <variable name="onto" default="Table"/>
  <parallel>
    <behavior><type>GraspOpen</type></behavior>
    <behavior type="Reach"><param name="object">$OBJECT</param><param name="tempo">1.5</param></behavior>
  </parallel>
  <behavior type="GraspClose"/>
  <call plan="put-down"><param name="onto">$ONTO</param></call>
  <signal name="done"/>
</plan>
