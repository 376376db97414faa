<robot name="button">
  <material name="steel"><color rgba="0.3 0.3 0.32 1"/></material>
  <material name="red"><color rgba="0.8 0.1 0.06 1"/></material>
  <link name="frame">
    <visual name="front">
      <origin xyz="0.024 0 0.01"/>
      <geometry><box size="0.012 0.06 0.02"/></geometry>
      <material name="steel"/>
    </visual>
    <visual name="back">
      <origin xyz="-0.024 0 0.01"/>
      <geometry><box size="0.012 0.06 0.02"/></geometry>
      <material name="steel"/>
    </visual>
    <visual name="left">
      <origin xyz="0 0.024 0.01"/>
      <geometry><box size="0.036 0.012 0.02"/></geometry>
      <material name="steel"/>
    </visual>
    <visual name="right">
      <origin xyz="0 -0.024 0.01"/>
      <geometry><box size="0.036 0.012 0.02"/></geometry>
      <material name="steel"/>
    </visual>
  </link>
  <joint name="stroke" type="prismatic">
    <parent link="frame"/>
    <child link="cap"/>
    <axis xyz="0 0 -1"/>
    <limit lower="0" upper="0.008" effort="5" velocity="1"/>
  </joint>
  <link name="cap">
    <visual name="cap">
      <origin xyz="0 0 0.021"/>
      <geometry><cylinder radius="0.017" length="0.024"/></geometry>
      <material name="red"/>
    </visual>
  </link>
</robot>
