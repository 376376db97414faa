<scene version="1">
  <!-- One throws a ball to a point before the other, who catches it. -->
  <character name="Thrower" color="#b5532f"/>
  <character name="Catcher" position="0.9 0 2.6" heading="200"/>
  <object name="Stand" box="0.3 0.9 0.3" position="-0.45 0.45 0.35" color="#c9a677" fixed="true"/>
  <object name="Ball" sphere="0.034" mass="0.06" color="#d5dd3a" position="-0.4 0 0.3" on="Stand"/>
  <run plan="throw" character="Thrower">
    <param name="object">Ball</param>
    <param name="position">0.9 1.15 2.2</param>
  </run>
  <run plan="catch" character="Catcher"><param name="object">Ball</param></run>
</scene>
