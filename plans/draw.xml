<plan version="1">
  <name>draw</name>
  <description>Write or draw along a path, and keep the tool in hand. Without object, with what is held. Also takes hand, position.</description>
  <variable name="at" required="true"/>
  <variable name="path" required="true"/>
  <behavior type="Draw">
    <param name="object">$OBJECT</param>
    <param name="at">$AT</param>
    <param name="path">$PATH</param>
    <param name="position">$POSITION</param>
    <param name="tempo">$TEMPO</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
