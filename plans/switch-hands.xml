<plan version="1">
  <name>switch-hands</name>
  <description>Pass an object to the other hand, picking it up first if need be. Also takes hand, the one that gives.</description>
  <behavior type="SwitchHands">
    <param name="object">$OBJECT</param>
  </behavior>
</plan>
