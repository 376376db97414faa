<plan version="1">
  <name>throw</name>
  <description>Throw an object at another, or at a position. Without object, what is held. Also takes hand.</description>
  <behavior type="Throw">
    <param name="object">$OBJECT</param>
    <param name="at">$AT</param>
    <param name="position">$POSITION</param>
    <param name="height-factor">$HEIGHTFACTOR</param>
    <param name="length-factor">$LENGTHFACTOR</param>
  </behavior>
  <behavior type="Rest"/>
</plan>
