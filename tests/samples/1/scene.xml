<scene version="1">
  <character name="Zoë" height="1.75" position="0.5 0 0" heading="10"/>
  <object name="Table" box="1.2 0.75 0.6" position="0 0.375 0.65" fixed="true" color="#c9a677"/>
  <object name="Can" cylinder="0.03 0.12" mass="0.3" position="-0.2 0 0.5" heading="35" on="Table"/>
  <run plan="pick-up" character="Zoë"><param name="object">Can</param></run>
</scene>
