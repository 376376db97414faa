<scene version="1">
  <!-- Fetch a bottle from a shelf, pour it into a mug, put it down, and drink. -->
  <character name="Body"/>
  <object name="Table" box="1.2 0.9 0.6" position="0 0.45 0.6" fixed="true"/>
  <object name="Shelf" box="0.3 0.03 0.8" position="-1.5 1.2 0" fixed="true"/>
  <object name="Bottle" annotation="bottle.xml" position="-1.44 0 0" on="Shelf"/>
  <object name="Mug" annotation="mug.xml" position="0 0 0.44" on="Table"/>
  <run plan="pour">
    <param name="object">Bottle</param>
    <param name="into">Mug</param>
  </run>
  <run plan="put-down"><param name="onto">Table</param></run>
  <run plan="drink"><param name="object">Mug</param></run>
</scene>
