<plan version="1">
  <name>tell</name>
  <description>Send a signal to the other characters, or to the one named as to.</description>
  <variable name="signal" required="true"/>
  <signal name="$SIGNAL" to="$TO"/>
</plan>
