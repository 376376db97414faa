<scene version="1">
  <!-- Drop a die into a mug, and throw a ball at a crate. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Die" box="0.02 0.02 0.02" position="-0.18 0 0.45" on="Table"/>
  <object name="Mug" annotation="mug.xml" position="0 0 0.45" on="Table"/>
  <object name="Ball" annotation="ball.xml" position="-0.35 0 0.42" on="Table"/>
  <object name="Crate" box="0.4 0.4 0.4" position="-2.5 0.2 -1" fixed="true"/>
  <run plan="drop">
    <param name="object">Die</param>
    <param name="into">Mug</param>
  </run>
  <run plan="throw">
    <param name="object">Ball</param>
    <param name="at">Crate</param>
  </run>
</scene>
