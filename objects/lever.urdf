<robot name="lever">
  <material name="body">
    <color rgba="0.86 0.85 0.8 1"/>
  </material>
  <material name="front">
    <color rgba="0.36 0.52 0.56 1"/>
  </material>
  <material name="steel">
    <color rgba="0.3 0.3 0.32 1"/>
  </material>
  <material name="wood">
    <color rgba="0.7 0.55 0.38 1"/>
  </material>
  <link name="frame">
    <visual name="base">
      <origin xyz="0 0 0.02" rpy="0 0 0"/>
      <geometry>
        <box size="0.2 0.12 0.04"/>
      </geometry>
      <material name="body"/>
    </visual>
  </link>
  <joint name="arm-joint" type="revolute">
    <parent link="frame"/>
    <child link="arm"/>
    <origin xyz="0 0 0.052"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.7" effort="50" velocity="1"/>
  </joint>
  <link name="arm">
    <visual name="rod">
      <origin xyz="0 0 0.075" rpy="0 0 0"/>
      <geometry>
        <cylinder radius="0.007" length="0.16"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="grip">
      <origin xyz="0 0 0.215" rpy="0 0 0"/>
      <geometry>
        <cylinder radius="0.017" length="0.12"/>
      </geometry>
      <material name="front"/>
    </visual>
  </link>
</robot>
