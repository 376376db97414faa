<scene version="1">
  <!-- No one hand can take these, so the ordinary plans use two: from the floor to a table, and across the room. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Bench" box="1 0.75 0.6" position="-2 0.375 -0.8" fixed="true"/>
  <object name="Pot" cylinder="0.13 0.18" mass="6" position="-0.2 0 0.46" on="Table"/>
  <object name="Carton" box="0.35 0.35 0.35" mass="3" position="0.6 0 -1.2" heading="30" on="floor"/>
  <run plan="pick-and-place"><param name="object">Pot</param><param name="onto">Bench</param></run>
  <run plan="pick-and-place"><param name="object">Carton</param><param name="onto">Table</param></run>
</scene>
