<scene version="1">
  <!-- Walking, crouching and reaching overhead: each plan goes to its object by itself. -->
  <character name="Body"/>
  <object name="Crate" box="0.6 0.5 0.6" position="0.1 0.25 1.2" fixed="true"/>
  <object name="Shelf" box="0.9 0.04 0.3" position="-1.6 1.55 2.6" fixed="true"/>
  <object name="Can" cylinder="0.032 0.13" mass="0.3" position="0.3 0 2.6" on="floor"/>
  <run plan="pick-and-place">
    <param name="object">Can</param>
    <param name="onto">Shelf</param>
  </run>
  <run plan="walk-to">
    <param name="position">-1 0 0.5</param>
    <param name="heading">0</param>
  </run>
</scene>
