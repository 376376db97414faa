<robot name="counter">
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
    <visual name="top">
      <origin xyz="0 0 0.895" rpy="0 0 0"/>
      <geometry>
        <box size="0.6 1.2 0.03"/>
      </geometry>
      <material name="wood"/>
    </visual>
    <visual name="base">
      <origin xyz="-0.01 0 0.35" rpy="0 0 0"/>
      <geometry>
        <box size="0.56 1.16 0.7"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="apron">
      <origin xyz="-0.01 -0.41 0.79" rpy="0 0 0"/>
      <geometry>
        <box size="0.56 0.34 0.18"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="apron">
      <origin xyz="-0.01 0.41 0.79" rpy="0 0 0"/>
      <geometry>
        <box size="0.56 0.34 0.18"/>
      </geometry>
      <material name="body"/>
    </visual>
  </link>
  <joint name="drawer-joint" type="prismatic">
    <parent link="frame"/>
    <child link="drawer"/>
    <origin xyz="0.272 0 0.705"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.32" effort="50" velocity="1"/>
  </joint>
  <link name="drawer">
    <visual name="bottom">
      <origin xyz="-0.24 0 0.005" rpy="0 0 0"/>
      <geometry>
        <box size="0.48 0.46 0.01"/>
      </geometry>
      <material name="wood"/>
    </visual>
    <visual name="side">
      <origin xyz="-0.24 -0.225 0.045" rpy="0 0 0"/>
      <geometry>
        <box size="0.48 0.01 0.07"/>
      </geometry>
      <material name="wood"/>
    </visual>
    <visual name="side">
      <origin xyz="-0.24 0.225 0.045" rpy="0 0 0"/>
      <geometry>
        <box size="0.48 0.01 0.07"/>
      </geometry>
      <material name="wood"/>
    </visual>
    <visual name="front">
      <origin xyz="0.009 0 0.085" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.47 0.165"/>
      </geometry>
      <material name="front"/>
    </visual>
    <visual name="handle">
      <origin xyz="0.084 0 0.1" rpy="1.570796 0 0"/>
      <geometry>
        <cylinder radius="0.011" length="0.22"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.046 -0.1 0.1" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.046 0.1 0.1" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
  </link>
</robot>
