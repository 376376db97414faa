<scene version="1">
  <!-- Pick a drill up by its motor, change the grip, and squeeze the trigger. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Drill" annotation="drill.xml" position="-0.2 0 0.45" on="Table"/>
  <run plan="pick-up">
    <param name="object">Drill</param>
    <param name="port">motor</param>
  </run>
  <run plan="change-grip"><param name="port">grip</param></run>
  <run plan="use"><param name="duration">1.5</param></run>
</scene>
