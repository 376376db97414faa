"""One concave prism, in several mesh formats."""

import numpy as np

U = np.array([(-5, 0), (5, 0), (5, 12), (3, 12), (3, 2), (-3, 2), (-3, 12), (-5, 12)]) / 100  # 60 cm², 64 cm round


POINTS = np.vstack([np.column_stack([U, np.full(8, z)]) for z in (0.02, -0.02)])


POLYGONS = [[*range(8)], [*range(15, 7, -1)], *([k, k + 8, (k + 1) % 8 + 8, (k + 1) % 8] for k in range(8))]


def words(values):
    return " ".join(map(str, np.ravel(values)))


def obj():
    return "\n".join([*(f"v {words(p)}" for p in POINTS), *(f"f {words(np.add(f, 1))}" for f in POLYGONS)])


def dae(tag="polylist", inside=None, asset="", points=POINTS):
    inside = inside or f"<vcount>{words([len(f) for f in POLYGONS])}</vcount><p>{words(np.concatenate(POLYGONS))}</p>"
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a">{words(points)}</float_array>
<technique_common><accessor source="#a" stride="3">{axes}</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<{tag}><input semantic="VERTEX" source="#v" offset="0"/>{inside}</{tag}></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def fbx():
    corners = words(np.concatenate([[*f[:-1], ~f[-1]] for f in POLYGONS])).replace(" ", ",")
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
Objects: {{
 Model: 1, "Model::U", "Mesh" {{ }}
 Geometry: 2, "Geometry::U", "Mesh" {{
  Vertices: *48 {{ a: {words(100 * POINTS).replace(" ", ",")} }}
  PolygonVertexIndex: *48 {{ a: {corners} }}
 }}
}}
Connections: {{
 C: "OO",1,0
 C: "OO",2,1
}}"""
