<robot name="hatch">
  <link name="frame">
    <visual><origin xyz="0 0 0.05"/><geometry><box size="0.3 0.2 0.1"/></geometry></visual>
  </link>
  <link name="lid">
    <visual><origin xyz="0 0.1 0.01"/><geometry><box size="0.3 0.2 0.02"/></geometry></visual>
  </link>
  <joint name="hinge" type="revolute">
    <parent link="frame"/>
    <child link="lid"/>
    <origin xyz="0 -0.1 0.1"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="1.5"/>
  </joint>
</robot>
