<scene version="1">
  <!-- Stack two blocks, lay a can on its side, and turn a mug upside down. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Block-1" box="0.05 0.05 0.05" position="0 0 0.55" on="Table"/>
  <object name="Block-2" box="0.05 0.05 0.05" position="-0.15 0 0.55" heading="30" on="Table"/>
  <object name="Can" cylinder="0.032 0.12" position="-0.35 0 0.42" on="Table"/>
  <object name="Mug" annotation="mug.xml" position="0.2 0 0.42" on="Table"/>
  <run plan="stack">
    <param name="object">Block-2</param>
    <param name="onto">Block-1</param>
  </run>
  <run plan="pick-and-place">
    <param name="object">Can</param>
    <param name="orientation">on-side</param>
  </run>
  <run plan="pick-and-place">
    <param name="object">Mug</param>
    <param name="orientation">upside-down</param>
  </run>
</scene>
