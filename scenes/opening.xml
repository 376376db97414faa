<scene version="1">
  <!-- A cupboard's door, a drawer, a lid and a lever, each from a URDF file. -->
  <character name="Body"/>
  <object name="Cupboard" urdf="cupboard.urdf" position="1.3 0 1.3" heading="180"/>
  <object name="Counter" urdf="counter.urdf" position="-0.2 0 1.3" heading="180"/>
  <object name="Chest" urdf="chest.urdf" position="0.15 0.91 1.28" heading="180"/>
  <object name="Lever" urdf="lever.urdf" position="-0.62 0.91 1.3" heading="180"/>
  <object name="Die" box="0.03 0.03 0.03" position="-0.2 0.75 1.15" on="Counter/drawer"/>
  <run plan="open"><param name="object">Lever</param></run>
  <run plan="open"><param name="object">Counter/drawer</param></run>
  <run plan="close"><param name="object">Counter/drawer</param></run>
  <run plan="open"><param name="object">Chest</param></run>
  <run plan="open"><param name="object">Cupboard</param></run>
</scene>
