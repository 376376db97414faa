<scene version="1">
  <!-- Control flow: Bob starts at Ann's signal, and they share the cans. -->
  <character name="Ann"/>
  <character name="Bob" position="0.9 0 0"/>
  <object name="Table" box="2 0.9 0.6" position="0.45 0.45 0.55" fixed="true"/>
  <object name="Tray-1" box="0.24 0.012 0.24" position="0.02 0 0.42" on="Table" fixed="true"/>
  <object name="Tray-2" box="0.24 0.012 0.24" position="0.88 0 0.42" on="Table" fixed="true"/>
  <object name="Can-1" cylinder="0.03 0.12" position="-0.24 0 0.42" on="Table"/>
  <object name="Can-2" cylinder="0.03 0.12" position="0.28 0 0.44" on="Table"/>
  <object name="Can-3" cylinder="0.03 0.12" position="1.14 0 0.42" on="Table"/>
  <run plan="tell" character="Ann"><param name="signal">begin</param></run>
  <run plan="gather" character="Ann">
    <param name="from">Table</param>
    <param name="onto">Tray-1</param>
  </run>
  <run plan="wait-for" character="Bob"><param name="signal">begin</param></run>
  <run plan="gather" character="Bob">
    <param name="from">Table</param>
    <param name="onto">Tray-2</param>
  </run>
</scene>
