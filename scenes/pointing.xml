<scene version="1">
  <!-- Look at a lamp, point at it, and press the button. -->
  <character name="Body"/>
  <object name="Table" box="1.4 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Lamp" sphere="0.1" position="1.2 2 2" fixed="true"/>
  <object name="Button" urdf="button.urdf" position="-0.15 0.9 0.5"/>
  <run plan="look-at"><param name="at">Lamp</param></run>
  <run plan="point-at"><param name="at">Lamp</param></run>
  <run plan="press"><param name="object">Button</param></run>
</scene>
