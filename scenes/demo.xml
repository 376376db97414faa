<scene version="1">
  <!-- A mug goes onto a book, and a bottle is picked up. -->
  <character name="Body"/>
  <object name="Table" box="1.3 0.04 0.65" position="0 0.88 0.6" fixed="true"/>
  <object name="Leg-1" cylinder="0.025 0.86" position="-0.58 0.43 0.34" fixed="true"/>
  <object name="Leg-2" cylinder="0.025 0.86" position="0.58 0.43 0.34" fixed="true"/>
  <object name="Leg-3" cylinder="0.025 0.86" position="-0.58 0.43 0.86" fixed="true"/>
  <object name="Leg-4" cylinder="0.025 0.86" position="0.58 0.43 0.86" fixed="true"/>
  <object name="Book" box="0.17 0.035 0.23" position="0.1 0 0.5" heading="12" on="Table"/>
  <object name="Mug" annotation="mug.xml" position="-0.28 0 0.43" heading="-20" on="Table"/>
  <object name="Bottle" annotation="bottle.xml" position="-0.16 0 0.62" on="Table"/>

  <run plan="pick-and-place" character="Body">
    <param name="object">Mug</param>
    <param name="onto">Book</param>
    <param name="position">0.09 0 0.48</param>
  </run>
  <run plan="pick-up" character="Body">
    <param name="object">Bottle</param>
  </run>
</scene>
