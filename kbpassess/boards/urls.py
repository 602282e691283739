from django.urls import path

from kbpassess.boards import views

urlpatterns = [
    path("clusters/", views.list_names, name="names"),
    path("clusters/next/", views.open_next_name, name="next-name"),
    path("clusters/search/", views.search_clusters, name="search-clusters"),
    path("clusters/<int:pk>/", views.show_board, name="name-board"),
    path("clusters/quick/", views.ask_pairs, name="pairs"),
    path("clusters/quick/<int:pk>/documents/", views.show_documents, name="pair-documents"),
]
