<scene version="1">
  <!-- Open a bottle and pour it into a bowl; stir, eat, and wipe the table. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" color="#c9a677" fixed="true"/>
  <object name="Bottle" annotation="bottle.xml" position="0.2 0 0.42" on="Table"/>
  <object name="Cap" annotation="cap.xml" position="0.2 0 0.42" on="Bottle"/>
  <object name="Bowl" annotation="bowl.xml" position="-0.03 0 0.44" on="Table"/>
  <object name="Spoon" annotation="spoon.xml" position="-0.3 0 0.36" heading="-70" on="Table"/>
  <object name="Sponge" box="0.1 0.04 0.06" mass="0.03" color="#e0c526" position="-0.4 0 0.56" on="Table"/>
  <run plan="unscrew"><param name="object">Cap</param></run>
  <run plan="put-down"><param name="beside">Bottle</param><param name="direction">1 0</param><param name="gap">0.15</param></run>
  <run plan="pour"><param name="object">Bottle</param><param name="into">Bowl</param></run>
  <run plan="put-down"/>
  <run plan="stir"><param name="object">Spoon</param><param name="into">Bowl</param></run>
  <run plan="eat"><param name="dish">Bowl</param><param name="times">2</param></run>
  <run plan="put-down"/>
  <run plan="wipe">
    <param name="object">Sponge</param>
    <param name="at">Table</param>
    <param name="position">-0.3 0 0.55</param>
  </run>
  <run plan="put-down"/>
</scene>
