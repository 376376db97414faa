<scene version="1">
  <!-- Room to walk and to gesture, for the stage's phone and pen. The character takes its mug along. -->
  <character name="Body"/>
  <object name="Stand" cylinder="0.13 0.92" position="0.42 0.46 0.3" fixed="true"/>
  <object name="Mug" annotation="mug.xml" position="0.42 0 0.3" on="Stand"/>
  <run plan="pick-up"><param name="object">Mug</param></run>
  <run plan="Rest"/>
</scene>
