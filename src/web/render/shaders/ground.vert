// The ground is the square from -1 to 1 in x and z, and the axes run from 0 to 1.
out vec3 vPlace;
out vec3 vAxis;

void main() {
#ifdef AXES
  vAxis = mat3(1.0)[gl_VertexID / 2];
  vPlace = vAxis * float(gl_VertexID % 2);
  gl_Position = widen(projection * toView * vec4(vPlace, 1.0), gl_InstanceID);
#else
  vAxis = vec3(0.0);
  vPlace = vec3(gl_VertexID / 2 * 2 - 1, 0.0, gl_VertexID % 2 * 2 - 1);
  gl_Position = projection * toView * vec4(vPlace, 1.0);
#endif
}
