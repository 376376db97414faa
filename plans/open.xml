<plan version="1">
  <name>open</name>
  <description>Take a door, a drawer, a lid or a lever by its handle and open it. Also takes hand, and to: a share of the way.</description>
  <variable name="object" required="true"/>
  <variable name="to" default="open"/>
  <behavior type="Operate">
    <param name="object">$OBJECT</param>
    <param name="to">$TO</param>
  </behavior>
</plan>
