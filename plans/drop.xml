<plan version="1">
  <name>drop</name>
  <description>Drop an object into a vessel, at a position, or where it is. Without object, what is held. Also takes hand.</description>
  <behavior type="Drop">
    <param name="object">$OBJECT</param>
    <param name="into">$INTO</param>
    <param name="position">$POSITION</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
