<scene version="1">
  <!-- A box goes from the hall to a table upstairs. The porter then comes down again. -->
  <character name="Porter" position="1 0 -1" heading="-60"/>
  <object name="Bench" box="0.9 0.7 0.5" position="-0.6 0.35 -0.6" color="#c9a677" fixed="true"/>
  <object name="Step1" box="1.2 0.17 0.3" position="0 0.085 1.15" color="#b9ae9c" fixed="true"/>
  <object name="Step2" box="1.2 0.34 0.3" position="0 0.17 1.45" color="#b9ae9c" fixed="true"/>
  <object name="Step3" box="1.2 0.51 0.3" position="0 0.255 1.75" color="#b9ae9c" fixed="true"/>
  <object name="Step4" box="1.2 0.68 0.3" position="0 0.34 2.05" color="#b9ae9c" fixed="true"/>
  <object name="Step5" box="1.2 0.85 0.3" position="0 0.425 2.35" color="#b9ae9c" fixed="true"/>
  <object name="Landing" box="3 1.02 2.4" position="0.6 0.51 3.7" color="#b9ae9c" fixed="true"/>
  <object name="Table" box="1 0.8 0.6" position="1.2 1.42 4.5" color="#6f8f92" fixed="true"/>
  <object name="Box" box="0.34 0.22 0.24" mass="5" color="#b98b55" position="-0.6 0 -0.72" on="Bench"/>
  <run plan="pick-and-place">
    <param name="object">Box</param>
    <param name="onto">Table</param>
  </run>
  <run plan="walk-to"><param name="position">0.6 0 0</param></run>
</scene>
