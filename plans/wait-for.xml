<plan version="1">
  <name>wait-for</name>
  <description>Wait for a signal. Also takes seconds, after which it fails: by default 600.</description>
  <variable name="signal" required="true"/>
  <variable name="seconds" default="600"/>
  <timeout seconds="$SECONDS"><await signal="$SIGNAL"/></timeout>
</plan>
