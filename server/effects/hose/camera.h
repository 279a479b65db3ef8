/*
 * Where the scene is seen from. In view space the scene fits the unit sphere, x points right and y up, and
 * the eye is on the z axis.
 */
#pragma once

#include "effects/hose/scene.h"

#define EYE_DISTANCE 4.4f

/* Settled once for the whole animation. */
struct camera {
    vec3s centre;     /* in the world */
    float scale;      /* view units per world unit */
    float yaw, pitch; /* degrees, where the request gives none */
    bool on_wall;     /* a flat scene seen square on, whose shadow falls behind it */
    vec2s aim;        /* the point of the image plane that lies at `middle` */
    vec2s middle;     /* pixels */
    float focal;      /* pixels per unit of the image plane, at zoom 1 */
    float pixel;      /* world units per pixel, at the greatest zoom */
};

/* One frame's view. */
struct view {
    mat4s from_world;
    float scale;
    float focal;
    vec2s origin; /* the pixel that the z axis passes */
    /* The plane that takes the shadow. */
    vec3s plane_normal;
    float plane_offset;
    bool on_wall;
};

/* Frames the whole animation within `picture`. */
struct camera hose_camera_frame(struct scene *scene, struct rect picture);

/* The scene must be posed at this progress. */
struct view hose_camera_view(const struct camera *camera, const struct scene *scene, float progress);

/* Pixels per view unit at a point. */
static inline float view_magnification(const struct view *view, vec3s point)
{
    return view->focal / (EYE_DISTANCE - point.z);
}

static inline vec3s view_to_eye(vec3s point)
{
    return glms_vec3_normalize((vec3s){ { -point.x, -point.y, EYE_DISTANCE - point.z } });
}

/* In pixels, with y down. */
static inline vec2s view_project(const struct view *view, vec3s point)
{
    float magnification = view_magnification(view, point);
    return (vec2s){ { view->origin.x + point.x * magnification, view->origin.y - point.y * magnification } };
}

/* A node of a hose in view space. Its distance stays in the curve's units. */
struct node hose_view_node(const struct view *view, const mat4s *curve_to_view, struct node node);
