<scene version="1">
  <!-- One character waits for a can on a belt, and the other for a carton on a turntable. -->
  <character name="Packer"/>
  <character name="Cook" position="-2.4 0 0"/>
  <object name="Belt" box="3 0.9 0.3" position="0 0.45 0.45" belt="-0.15 0 0"/>
  <object name="First" cylinder="0.03 0.12" position="0.5 0 0.45" on="Belt"/>
  <object name="Second" cylinder="0.03 0.12" position="1 0 0.45" on="Belt"/>
  <object name="Turntable" cylinder="0.28 0.9" position="-2.4 0.45 0.56" spin="20"/>
  <object name="Carton" box="0.04 0.12 0.07" position="-2.4 0 0.76" on="Turntable"/>
  <run plan="pick-up" character="Packer"><param name="object">Second</param></run>
  <run plan="pick-up" character="Cook"><param name="object">Carton</param></run>
</scene>
